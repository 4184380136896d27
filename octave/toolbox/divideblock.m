function [trainInd, valInd, testInd] = divideblock(count, varargin)
% Divide samples into three runs: training, then validation, then test.
%
%   [trainInd, valInd, testInd] = divideblock(Q, trainRatio, valRatio, testRatio)

  sizes = set_sizes('divideblock', count, varargin{:});
  [trainInd, valInd, testInd] = mat2cell(1:count, 1, sizes){:};
  __record__('divide', count, varargin, {trainInd, valInd, testInd});
end

function [trainInd, valInd, testInd] = dividerand(count, varargin)
% Divide samples at random, with one call of randperm.
%
%   [trainInd, valInd, testInd] = dividerand(Q, trainRatio, valRatio, testRatio)

  sizes = set_sizes('dividerand', count, varargin{:});
  stream = rng();
  sets = cellfun(@sort, mat2cell(randperm(count), 1, sizes), 'UniformOutput', false);
  [trainInd, valInd, testInd] = sets{:};
  __record__('divide', count, varargin, sets, stream);
end

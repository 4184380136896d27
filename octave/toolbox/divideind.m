function [trainInd, valInd, testInd] = divideind(count, trainInd, valInd = [], testInd = [])
% Divide samples as listed. Any that are not listed go unused.
%
%   [trainInd, valInd, testInd] = divideind(Q, trainInd, valInd, testInd)

  [trainInd, valInd, testInd] = deal(trainInd(:)', valInd(:)', testInd(:)');
  if ~all(ismember([trainInd, valInd, testInd], 1:count))
    error('pyref:input', 'divideind: indices must be whole numbers from 1 to %d.', count);
  end
  sets = {trainInd, valInd, testInd};
  __record__('divide', count, sets, sets);
end

function [trainInd, valInd, testInd] = dividetrain(count)
% Give all samples to training.
  [trainInd, valInd, testInd] = deal(1:count, [], []);
  __record__('divide', count, {}, {trainInd, valInd, testInd});
end

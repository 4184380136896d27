function tstY = svroutput(trnX, tstX, ker, beta, bias)
% Predictions for the rows of tstX, from what svr found on the rows of trnX.

  tstY = gunn_kernel(ker, double(tstX), double(trnX)) * beta(:) + bias;
  __record__('svroutput', trnX, tstX, ker, beta, bias, tstY);
end

function performance = perform(net, t, y)
% The error of outputs y against targets t, by net.performFcn. NaN is left out.
  require_plain_mse(net);
  performance = mse(t, y);
  __record__('perform', t, y, performance);
end

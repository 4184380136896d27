function net = configure(net, x, t)
% Fit a network's processing to all of x and t, size its weights, and draw them.
%
%   net = configure(net, x, t)

  [x, t] = deal(as_samples('inputs', x), as_samples('targets', t));
  require_learnable(x, t);
  net.inputs{1} = fit_port(net.inputs{1}, x);
  net.outputs{end} = fit_port(net.outputs{end}, t);
  stream = rng();
  net = init(net);
  __record__('configure', net, x, t, stream, through_port(net.inputs{1}, 'apply', x));
end

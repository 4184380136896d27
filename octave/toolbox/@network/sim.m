function y = sim(net, x)
% A network's outputs for inputs x, each with one sample in a column. net(x) is the same.
  require_weights(net);
  x = as_samples('inputs', x, net.inputs{1});
  wb = getwb(net);
  signals = propagate(chain_of(net), wb, through_port(net.inputs{1}, 'apply', x));
  y = through_port(net.outputs{end}, 'reverse', signals{end});
  __record__('sim', net.layers, net.inputs{1}, net.outputs{end}, wb, x, y);
end

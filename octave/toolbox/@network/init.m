function net = init(net)
% Draw new weights, layer by layer, and keep a copy in net.revert.
%
% A network that has met no data is returned as it is.

  if net.inputs{1}.size == 0
    return
  elseif net.inputs{1}.processedSize == 0
    error('pyref:input', 'Every input is constant, so there is nothing to learn from.');
  end
  require_functions(net);
  net.layers{end}.size = net.outputs{end}.processedSize;

  [wb, ranges, stream] = deal([], net.inputs{1}.processedRange, rng());
  for layer = chain_of(net)
    units = layer.shape(1);
    W = 2 * rand(units, rows(ranges)) - 1;
    if isinf(layer.half_width)
      b = 2 * rand(units, 1) - 1;
    else
      [W, b] = nguyen_widrow(W, layer.half_width);
      [W, b] = for_ranges(W, b, ranges);
    end
    wb = [wb; b; W(:)];
    ranges = repmat(layer.range, units, 1);
  end
  net = with_weights(net, wb);
  net.revert = struct('IW', {net.IW}, 'LW', {net.LW}, 'b', {net.b});
  __record__('init', net, stream);
end

function [W, b] = nguyen_widrow(directions, half_width)
  % Spread the units' active regions over inputs in [-1, 1] (Nguyen and Widrow, 1990).
  [units, width] = size(directions);
  magnitude = 0.7 * half_width * units ^ (1 / width);
  W = magnitude * directions ./ sqrt(sumsq(directions, 2));
  if units == 1
    b = 0;
  else
    b = magnitude * linspace(-1, 1, units)' .* sign(W(:, 1));
  end
end

function [W, b] = for_ranges(W, b, ranges)
  % Fold into the weights the map from each input's range to [-1, 1].
  varies = ranges(:, 2) > ranges(:, 1);
  gain = merge(varies, 2 ./ diff(ranges, 1, 2), 1);
  shift = merge(varies, 1 - ranges(:, 2) .* gain, 0);
  b = b + W * shift;
  W = W .* gain';
end

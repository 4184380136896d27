function [net, tr, y, e] = train(net, x, t, varargin)
% Train a network on inputs x and targets t, each with one sample in a column.
%
%   [net, tr] = train(net, x, t)
%
% A new network is configured first. One that has weights goes on from them, and keeps its
% scaling. A missing target, or a sample with a missing input, is left out of the error.

  if ~all(cellfun('isempty', varargin))
    error('pyref:unsupported', 'train: delay states, error weights and options are not supported.');
  end
  require_functions(net);
  x = as_samples('inputs', x, net.inputs{1});
  t = as_samples('targets', t, net.outputs{end});
  require_learnable(x, t);
  [given, stream] = deal(net, rng());
  if ~has_weights(net)
    net = configure(net, x, t);
  end

  sets = divide(net, columns(x));
  masks = cellfun(@(set) mask_of(set, size(t)), sets, 'UniformOutput', false);
  [problem, start] = deal(pose(net, x, t, masks), getwb(net));
  [wb, tr] = trainlm(problem, start, net.trainParam);
  net = setwb(net, wb);

  for name = {'trainFcn', 'trainParam', 'performFcn', 'performParam', ...
              'divideFcn', 'divideMode', 'divideParam'}
    tr.(name{1}) = net.(name{1});
  end
  [tr.trainInd, tr.valInd, tr.testInd] = sets{:};
  [tr.trainMask, tr.valMask, tr.testMask] = num2cell(masks){:};
  y = propagate(problem.chain, getwb(net), problem.x){end} .* problem.scale + problem.offset;
  e = t - y;
  __record__('train', given, x, t, stream, problem.x, start, tr, e);
end

function sets = divide(net, count)
  name = merge(isempty(net.divideFcn), 'dividetrain', net.divideFcn);
  values = cellfun(@(field) net.divideParam.(field), fieldnames(default_parameters(name)), ...
                   'UniformOutput', false);
  [sets{1:3}] = feval(name, count, values{:});
end

function mask = mask_of(set, shape)
  mask = NaN(shape);
  mask(:, set) = 1;
end

function problem = pose(net, x, t, masks)
  % All that the training loop needs, as plain arrays. Its sets hold positions in t(:).
  output = net.outputs{end};
  if output.processedSize ~= output.size
    error('pyref:unsupported', ...
          'train: a network whose processing removes a target cannot be trained.');
  end
  problem.chain = chain_of(net);
  problem.x = through_port(net.inputs{1}, 'apply', x);
  problem.t = t;

  % Every output process is affine, so reversing them all is one scale and one offset.
  problem.offset = through_port(output, 'reverse', zeros(rows(t), 1));
  problem.scale = ones(rows(t), 1);
  for i = 1:numel(output.processSettings)
    if isfield(output.processSettings{i}, 'gain')
      problem.scale = problem.scale ./ output.processSettings{i}.gain;
    end
  end

  known = ~isnan(t) & ~any(isnan(problem.x), 1);
  problem.sets = cellfun(@(mask) find(vec(known & mask == 1)), masks, 'UniformOutput', false);
  if isempty(problem.sets{1})
    error('pyref:input', 'train: no training sample has both its inputs and a target.');
  end
  [outputs, problem.samples] = ind2sub(size(t), problem.sets{1});
  problem.seeds = full(diag(problem.scale))(:, outputs);
end

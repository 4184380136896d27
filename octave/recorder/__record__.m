function __record__(kind, varargin)
% Append one modelling call to the recording, a MAT file with one variable for each call.
%
% The file is closed after each, so neither `fclose all` nor a crash loses any.

  persistent recording = [getenv('PYREF_FOLDER'), '/calls.mat'];
  [file, line, entered] = __where__(dbstack('-completenames'));
  name = entered(find(entered == '/', 1, 'last') + 1:end - 2);
  if is_inner_part(kind, name)
    return
  end
  call = feval(['of_', kind], varargin{:});
  call.kind = kind;
  call.name = name;
  call.file = uint8(file);
  call.line = line;
  builtin('save', '-v6', '-append', recording, 'call');
end

function answer = is_inner_part(kind, name)
  % These are replayed whole, with the draws that they make.
  switch name
    case 'train'
      answer = ~any(strcmp(kind, {'train', 'refusal'}));
    case {'configure', 'newff'}
      answer = strcmp(kind, 'init');
    otherwise
      answer = false;
  end
end

function call = of_refusal(reason)
  call.reason = uint8(reason);
end

function call = of_train(given, x, t, stream, processed, start, tr, errors)
  call = of_configure(given, x, t, stream, processed);
  given = struct(given);
  call.divide_fcn = given.divideFcn;
  call.divide_parameters = given.divideParam;
  call.train_parameters = given.trainParam;
  call.start = start;
  call.sets = {tr.trainInd, tr.valInd, tr.testInd};
  errors = errors(~isnan(errors));
  call.steps = [vec([tr.perf; tr.vperf; tr.tperf; tr.mu]); sumsq(errors) / numel(errors)];
  if strcmp(tr.stop, 'Maximum time elapsed.')
    call.train_parameters.epochs = tr.num_epochs;  % a clock cannot be replayed
  end
end

function call = of_configure(net, x, t, stream, processed)
  call = of_init(net, stream);
  call.x = x;
  call.t = t;
  call.processed = processed;
end

function call = of_init(net, stream)
  weights = getwb(net);
  net = struct(net);
  call = network_of(net.layers, net.inputs{1}, net.outputs{end}, weights);
  call.input_parameters = net.inputs{1}.processParams;
  call.output_parameters = net.outputs{end}.processParams;
  call.processed_range = net.inputs{1}.processedRange;
  call = with_streams(call, stream);
end

function call = of_sim(layers, input, output, weights, x, y)
  call = network_of(layers, input, output, weights);
  call.x = x;
  call.y = y;
end

function call = network_of(layers, input, output, weights)
  layers = [layers{:}];
  call = struct('sizes', [layers.size], 'transfers', {{layers.transferFcn}}, 'weights', weights, ...
                'input_range', input.range, 'input_process', {input.processFcns}, ...
                'input_settings', {input.processSettings}, ...
                'output_range', output.range, 'output_process', {output.processFcns}, ...
                'output_settings', {output.processSettings});
end

function call = of_perform(t, y, performance)
  call = struct('t', double(t), 'y', double(y), 'performance', double(performance));
end

function call = of_divide(count, given, sets, stream = rng())
  call = with_streams(struct('count', count, 'arguments', {given}, 'sets', {sets}), stream);
end

function call = with_streams(call, before)
  call.stream = state_of(before.State);
  call.stream_after = state_of(rng().State);
end

function state = state_of(twister)
  state = [double(twister.words); 624 - 2 * numel(twister.unused)];
end

function call = of_fitrsvm(model, options, fitted)
  call = struct('x', model.X, 't', model.Y, 'options', options, 'fitted', fitted, ...
                'box_and_epsilon', [model.BoxConstraints(1), model.Epsilon], ...
                'converged', model.ConvergenceInfo.Converged);
end

function call = of_predict(model, x, y)
  call = struct('kernel', model.KernelParameters, 'mu', model.Mu, 'sigma', model.Sigma, ...
                'centres', model.SupportVectors, 'beta', model.Alpha, 'bias', model.Bias, ...
                't', model.Y, 'x', double(x), 'y', y);
end

function call = of_svr(x, t, kernel, C, epsilon, report, fitted)
  global p1
  call = struct('x', x, 't', t, 'kernel', kernel, 'p1', {p1}, 'C', C, 'epsilon', epsilon, ...
                'converged', report.Converged, 'fitted', fitted);
end

function call = of_svroutput(centres, x, kernel, beta, bias, y)
  global p1
  call = struct('centres', double(centres), 'x', double(x), 'kernel', kernel, 'p1', {p1}, ...
                'beta', beta, 'bias', bias, 'y', y);
end

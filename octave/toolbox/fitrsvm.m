function model = fitrsvm(X, Y, varargin)
% Support vector regression with a bias. Samples go in rows, and those with NaN are left out.
%
%   model = fitrsvm(X, Y, Name, Value, ...)
%
% The names are KernelFunction ('linear', 'gaussian' or 'rbf', 'polynomial'), KernelScale,
% PolynomialOrder, BoxConstraint, Epsilon, Standardize and IterationLimit. It always solves to the
% optimum, so the options that steer MATLAB's solvers have no effect. See predict.

  [X, Y] = regression_data('fitrsvm', X, Y);
  is_complete = ~any(isnan([X, Y]), 2);
  if ~any(is_complete)
    error('pyref:input', 'fitrsvm: every row has a missing value.');
  end
  [X, Y] = deal(X(is_complete, :), Y(is_complete));
  given = named_options(varargin);
  options = with_defaults(given, Y);
  [model.X, model.Y] = deal(X, Y);

  [model.Mu, model.Sigma] = deal([]);
  if options.Standardize
    [model.Mu, model.Sigma] = deal(mean(X, 1), std(X, 0, 1));
    model.Sigma(max(X, [], 1) == min(X, [], 1)) = 1;
    X = (X - model.Mu) ./ model.Sigma;
  end
  scaled = X / options.KernelScale;
  K = kernel_matrix(options.KernelFunction, scaled, scaled, options.PolynomialOrder);
  [beta, model.Bias, report] = solve_svr(K, Y, options.BoxConstraint, options.Epsilon, true, ...
                                         min(options.IterationLimit, 100));

  model.IsSupportVector = beta ~= 0;
  model.SupportVectors = X(model.IsSupportVector, :);
  model.Alpha = beta(model.IsSupportVector, :);
  model.Beta = [];
  if strcmp(options.KernelFunction, 'linear')
    model.Beta = scaled' * beta;
  end
  model.KernelParameters = struct('Function', options.KernelFunction, ...
                                  'Scale', options.KernelScale, 'Order', options.PolynomialOrder);
  model.BoxConstraints = repmat(options.BoxConstraint, size(Y));
  model.Epsilon = options.Epsilon;
  model.NumObservations = rows(X);
  model.NumIterations = report.Steps;
  model.ConvergenceInfo = rmfield(report, 'Steps');
  __record__('fitrsvm', model, given, K * beta + model.Bias);
end

function options = named_options(pairs)
  options = struct('KernelFunction', 'linear', 'KernelScale', 1, 'PolynomialOrder', 3, ...
                   'BoxConstraint', [], 'Epsilon', [], 'Standardize', false, 'IterationLimit', 1e6);
  without_effect = {'Solver', 'GapTolerance', 'DeltaGradientTolerance', 'KKTTolerance', ...
                    'CacheSize', 'ShrinkagePeriod', 'Verbose', 'NumPrint'};
  if mod(numel(pairs), 2) || ~iscellstr(pairs(1:2:end))
    error('pyref:input', 'fitrsvm: options must come as pairs of a name and a value.');
  end
  names = fieldnames(options);
  for pair = reshape(pairs, 2, numel(pairs) / 2)
    [name, value] = pair{:};
    if any(strcmpi(name, names))
      options.(names{strcmpi(name, names)}) = value;
    elseif ~any(strcmpi(name, without_effect))
      error('pyref:unsupported', 'fitrsvm: the option ''%s'' is not supported.', name);
    end
  end
end

function options = with_defaults(options, Y)
  kernel = strrep(lower(options.KernelFunction), 'rbf', 'gaussian');
  if ~any(strcmp(kernel, {'linear', 'gaussian', 'polynomial'}))
    error('pyref:unsupported', 'fitrsvm: the KernelFunction ''%s'' is not supported.', kernel);
  elseif strcmpi(options.KernelScale, 'auto')
    error('pyref:unsupported', 'fitrsvm: KernelScale ''auto'' is not supported. Give a number.');
  elseif ~isscalar(options.Standardize) || ~any(options.Standardize == [0, 1])
    error('pyref:input', 'fitrsvm: Standardize must be true or false.');
  end
  options.KernelFunction = kernel;

  midpoints = 5;
  deviation = diff(quantile(Y, [0.25, 0.75], 1, midpoints)) / 1.349;
  deviation(deviation == 0) = 1;
  if isempty(options.Epsilon)
    options.Epsilon = deviation / 10;
  end
  if isempty(options.BoxConstraint)
    options.BoxConstraint = merge(strcmp(kernel, 'gaussian'), deviation, 1);
  end
  require_number('fitrsvm: KernelScale', options.KernelScale, 'positive');
  require_number('fitrsvm: PolynomialOrder', options.PolynomialOrder, 'whole, positive');
  require_number('fitrsvm: BoxConstraint', options.BoxConstraint, 'positive');
  require_number('fitrsvm: Epsilon', options.Epsilon, 'non-negative');
  require_number('fitrsvm: IterationLimit', options.IterationLimit, 'whole, positive');
end

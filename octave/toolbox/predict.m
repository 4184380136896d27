function Y = predict(model, X)
% Predictions for the rows of X, from a model that fitrsvm made.

  if ~isfield(model, 'SupportVectors')
    error('pyref:unsupported', 'predict: only a model from fitrsvm is supported.');
  end
  Z = double(X);
  if ~isempty(model.Mu) && columns(X) == columns(model.Mu)
    Z = (Z - model.Mu) ./ model.Sigma;
  end
  kernel = model.KernelParameters;
  K = kernel_matrix(kernel.Function, Z / kernel.Scale, model.SupportVectors / kernel.Scale, ...
                    kernel.Order);
  Y = K * model.Alpha + model.Bias;
  __record__('predict', model, X, Y);
end

function [nsv, beta, bias] = svr(X, Y, ker = 'linear', C = Inf, loss = 'eInsensitive', e = 0)
% Support vector regression under the conventions of Gunn's toolbox. Samples go in rows.
%
%   [nsv, beta, bias] = svr(X, Y, ker, C, loss, e)
%
% ker is 'linear', 'poly' for (u v' + 1) ^ p1, or 'rbf' for exp(-|u - v| ^ 2 / (2 p1 ^ 2)), where
% p1 is a global. Only 'linear' has a bias. beta has a value for every row. See svroutput.

  [X, Y] = regression_data('svr', X, Y);
  if any(isnan([X(:); Y]))
    error('pyref:input', 'svr: the data holds NaN.');
  elseif ~strcmpi(loss, 'eInsensitive')
    error('pyref:unsupported', 'svr: the loss ''%s'' is not supported. Use eInsensitive.', loss);
  elseif isequal(C, Inf)
    error('pyref:unsupported', 'svr: an infinite C, the default, is not supported. Give a bound.');
  end
  require_number('svr: C', C, 'positive');
  require_number('svr: e', e, 'non-negative');
  [K, has_bias] = gunn_kernel(ker, X, X);
  [beta, bias, report] = solve_svr(K, Y, C, e, has_bias);
  nsv = nnz(beta);
  __record__('svr', X, Y, ker, C, e, report, K * beta + bias);
end

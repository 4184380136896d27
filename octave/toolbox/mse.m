function performance = mse(varargin)
% The mean squared error, leaving out NaN.
%
%   mse(e), mse(t, y), mse(net, t, y)

  if nargin > 0 && isa(varargin{1}, 'network')
    varargin(1) = [];
  end
  if numel(varargin) == 1
    errors = double(varargin{1});
  elseif numel(varargin) ~= 2
    error('pyref:unsupported', ...
          'mse: call mse(e), mse(t, y) or mse(net, t, y), with no error weights.');
  elseif size_equal(varargin{:})
    errors = double(varargin{1}) - double(varargin{2});  % integers would round and saturate
  else
    error('pyref:input', 'mse: the targets are %s but the outputs are %s.', ...
          mat2str(size(varargin{1})), mat2str(size(varargin{2})));
  end
  known = errors(~isnan(errors));
  performance = sumsq(known(:)) / numel(known);
end

function error(varargin)
% Record what the toolbox refuses, so that a script which catches the error still does not pass.
  if nargin > 1 && strcmp(varargin{1}, 'pyref:unsupported')
    __record__('refusal', sprintf(varargin{2:end}));
  end
  builtin('error', varargin{:});
end

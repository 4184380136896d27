function varargout = fopen(name, varargin)
% fopen, in the scratch folder. csvwrite, dlmwrite, fileread and importdata come through here.
  if ischar(name) && ~strcmp(name, 'all')
    if nargin > 1 && any(ismember(varargin{1}, 'wWaA+'))
      name = __ask__('write', name);
    else
      name = __readable__(name);
    end
  end
  [varargout{1:max(nargout, 1)}] = builtin('fopen', name, varargin{:});
end

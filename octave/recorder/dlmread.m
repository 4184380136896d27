function numbers = dlmread(source, varargin)
% dlmread, from the scratch folder. csvread comes through here.
  if ischar(source)
    source = __readable__(source);
  end
  numbers = builtin('dlmread', source, varargin{:});
end

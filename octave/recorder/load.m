function loaded = load(varargin)
% load, from the scratch folder.
  varargin(strcmpi(varargin, '-mat')) = [];  % what the script saved is in Octave's format
  at = find(~strncmp([varargin, {''}], '-', 1), 1);
  name = [varargin, {'matlab'}]{at};
  varargin{at} = __readable__(name, '.mat');
  content = builtin('load', varargin{:});
  if nargout > 0
    loaded = content;
  elseif isstruct(content)
    for [value, variable] = content
      assignin('caller', variable, value);
    end
  else
    [~, stem] = fileparts(strrep(name, '\', '/'));
    assignin('caller', regexprep(stem, {'^([^a-zA-Z])', '\W'}, {'X$1', '_'}), content);
  end
end

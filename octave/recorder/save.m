function save(varargin)
% save, to the scratch folder. Octave's own format stands in for MAT files: it holds every value.
  varargin(ismember(varargin, {'-mat', '-v6', '-v7', '-v7.3', '-nocompression'})) = [];
  is_field_source = [false, strcmp(varargin, '-struct')];
  at = find(~strncmp([varargin, {''}], '-', 1) & ~is_field_source, 1);
  name = [varargin, {'matlab'}]{at};
  [~, ~, ending] = fileparts(name);
  if isempty(ending) && ~any(strcmp(varargin, '-ascii'))
    name = [name, '.mat'];
  end
  varargin{at} = __ask__('write', name);
  __held__(varargin);
  evalin('caller', 'builtin(''save'', __held__(){:});');
end

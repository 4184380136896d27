function path = __readable__(name, ending = '')
% The copy to read in place of a file. A name with no ending is first tried with `ending`.
  [~, ~, own_ending] = fileparts(strrep(name, '\', '/'));
  path = '';
  if isempty(own_ending) && ~isempty(ending)
    path = __ask__('read', [name, ending]);
  end
  if isempty(path)
    path = __ask__('read', name);
  end
  if isempty(path)
    path = name;
  end
end

function addpath(varargin)
% Add the user's own folders, since the scratch folder may hold no copy of their functions.
  for folder = strsplit(strjoin(varargin(cellfun(@ischar, varargin)), pathsep()), pathsep())
    if ~isempty(folder{1}) && folder{1}(1) ~= '-'
      original = __ask__('folder', folder{1});
      if ~isempty(original)
        builtin('addpath', original);
      end
    end
  end
end

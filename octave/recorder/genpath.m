function folders = genpath(top)
% The user's own folders under top. See addpath.
  folders = __ask__('folder', top);
  if ~isempty(folders)
    folders = builtin('genpath', folders);
  end
end

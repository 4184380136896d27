function [file, line, entered] = __where__(stack)
% The innermost place on a stack that is the user's, and the last file of ours before it.

  persistent ours = {getenv('PYREF_TOOLBOX'), getenv('PYREF_RECORDER'), getenv('PYREF_STAND_INS')};
  persistent lengths = cellfun('length', ours);
  persistent octaves = __octave_config_info__('fcnfiledir');
  entered = '';
  for i = 1:numel(stack)
    file = stack(i).file;
    if strncmp(file, ours{1}, lengths(1)) || strncmp(file, ours{2}, lengths(2)) ...
       || strncmp(file, ours{3}, lengths(3))
      entered = file;
    elseif stack(i).line > 0 && ~isempty(file) && ~strncmp(file, octaves, numel(octaves))
      line = stack(i).line;
      return
    end
  end
  [file, line] = deal('', 0);
end

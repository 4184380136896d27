function [file, line, entered] = __where__(stack)
% The innermost place on a stack that is the user's, and the last file of ours before it.

  persistent toolbox = getenv('PYREF_TOOLBOX');
  persistent recorder = getenv('PYREF_RECORDER');
  persistent stand_ins = getenv('PYREF_STAND_INS');
  persistent octaves = __octave_config_info__('fcnfiledir');
  % A last, blank frame stands for a stack that holds nothing of the user's.
  files = {stack.file, '.'};
  lines = [stack.line, Inf];
  is_ours = strncmp(files, toolbox, numel(toolbox)) | strncmp(files, recorder, numel(recorder)) ...
            | strncmp(files, stand_ins, numel(stand_ins));
  is_users = ~(is_ours | strncmp(files, octaves, numel(octaves)) | strcmp(files, '')) & lines > 0;
  at = find(is_users, 1);
  file = files{at};
  line = merge(at > numel(stack), 0, lines(at));
  entered = [files{find(is_ours(1:at), 1, 'last')}];
end

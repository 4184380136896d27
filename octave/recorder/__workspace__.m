function __workspace__()
% Give the caller the variables that the script expects.
  if ~isempty(getenv('PYREF_WORKSPACE'))
    evalin('caller', 'builtin(''load'', getenv(''PYREF_WORKSPACE''));');
  end
end

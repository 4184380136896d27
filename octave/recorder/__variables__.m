function __variables__()
% Save the caller's variables, if they are wanted. A script that was made a function calls this first.
  path = getenv('PYREF_VARIABLES');
  if isempty(path) || exist(path, 'file')
    return
  end
  variables = struct();
  try  % first, since asking for the names sets it
    variables.ans = plain(evalin('caller', 'ans'), 1);
  end
  for name = setdiff(evalin('caller', 'who()'), {'ans'})(:)'
    variables.(name{1}) = plain(evalin('caller', name{1}), 1);
  end
  builtin('save', '-v6', path, 'variables');
end

function value = plain(value, depth)
  most_nesting = 8;
  inner = @(item) plain(item, depth + 1);
  if depth > most_nesting
    value = struct('pyref_kind', 'value that is nested too deeply');
  elseif isa(value, 'network')
    value = struct('pyref_kind', 'network', 'weights', getwb(value));
  elseif iscell(value)
    value = cellfun(inner, value, 'UniformOutput', false);
  elseif isstruct(value) && isscalar(value)
    value = structfun(inner, value, 'UniformOutput', false);
  elseif isstruct(value)
    value = arrayfun(inner, value, 'UniformOutput', false);
  elseif ischar(value)
    value = struct('pyref_kind', 'text', 'codes', uint8(value));
  elseif (isnumeric(value) || islogical(value)) && isreal(value)
    value = double(full(value));
  else
    value = struct('pyref_kind', merge(isnumeric(value), 'complex number', class(value)));
  end
end

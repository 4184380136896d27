function varargout = __stand_in__(role, name, varargin)
% What a script gets in place of the function `name`. The roles are listed in stand_ins.py.

  varargout = cell(1, nargout);
  switch role
    case 'plot'
      varargout(:) = {unseen()};
    case 'limits'
      varargout(:) = {repmat([0, 1], 1, 1 + strcmp(name, 'axis'))};
    case 'idle'
    case 'off'
      __ask__('note', [name, ' was switched off.']);
    case 'absent'
      error('pyref:unsupported', 'pyref does not have %s.', name);
    case 'exit'
      status = [varargin(cellfun(@isnumeric, varargin)), {0}]{1};
      __ask__(merge(status == 0, 'end', 'error'), sprintf('It called %s(%d).', name, status));
      builtin('exit', 0, 'force');
    case 'table'
      tables = builtin('load', __ask__(name, jsonencode(varargin)));
      if nargout > 1
        texts = cellfun(@(bytes) merge(isempty(bytes), '', char(bytes)), tables.texts, ...
                        'UniformOutput', false);
        raw = num2cell(tables.whole);
        raw(~cellfun('isempty', texts)) = texts(~cellfun('isempty', texts));
        varargout(2:3) = {texts(tables.text_rows, tables.text_columns), raw};
      end
      varargout{1} = tables.numbers;
  end
end

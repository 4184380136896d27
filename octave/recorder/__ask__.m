function answer = __ask__(verb, text, stack = dbstack('-completenames'))
% Put one request to the host, from the user's place on the stack, and wait for the answer.

  [file, line] = __where__(stack);
  text(text == "\n" | text == "\r") = ' ';
  folder = getenv('PYREF_FOLDER');
  pipe = builtin('fopen', [folder, '/requests'], 'w');
  fwrite(pipe, [verb, "\t", file, "\t", sprintf('%d', line), "\t", text, "\n"]);
  fclose(pipe);

  pipe = builtin('fopen', [folder, '/answers'], 'r');
  reply = fscanf(pipe, "%[^\n]", 'C');  % fgetl would wait for what follows the line
  fclose(pipe);
  answer = reply(find(reply == "\t", 1) + 1:end);
  if ~strncmp(reply, 'ok', 2)
    builtin('error', 'pyref:input', '%s', answer);
  end
end

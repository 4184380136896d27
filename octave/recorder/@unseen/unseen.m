function handle = unseen()
% The handle of a plot that was never drawn. Any property can be set, and each is another handle.
  handle = class(struct(), 'unseen');
end

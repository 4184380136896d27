function handle = subsasgn(~, ~, ~)
  handle = unseen();
end

function varargout = subsref(~, ~)
  varargout = repmat({unseen()}, 1, max(nargout, 1));
end

function [succeeded, message, identifier] = mkdir(varargin)
% Make a folder within the scratch folder.
  [succeeded, message, identifier] = __mkdir__(__ask__('write', fullfile(varargin{:})));
end

function delete(varargin)
% Delete only the scratch folder's copy of a file. Plots and pools are not there to delete.
  for name = varargin(cellfun(@ischar, varargin))
    for path = glob(__ask__('write', name{1}))'
      [~] = unlink(path{1});
    end
  end
end

function __record__(varargin)
% The toolbox reports each modelling call here. `pyref verify` puts a recorder in its place.
end

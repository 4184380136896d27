function values = __held__(given)
% Carries arguments into evalin, so that they never become source text.
  persistent held
  if nargin > 0
    held = given;
  end
  values = held;
end

function number = double(~)
  number = 1;
end

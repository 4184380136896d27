function run(name)
% Run another script from the scratch folder, without moving to its folder.
  __held__({__readable__(name, '.m')});
  evalin('caller', 'source(__held__(){:});');
end

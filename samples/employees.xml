<?xml version="1.0" encoding="UTF-8"?>
<staff>
  <employee id="17"><first>Ines</first><last>Moreau</last><grade>S</grade><office>3</office><salary>52000</salary></employee>
  <employee id="23"><first>Tom</first><last>Okafor, Jr</last><grade>J</grade><office>41</office><salary>31250.5</salary></employee>
</staff>

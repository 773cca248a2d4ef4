<?xml version="1.0" encoding="UTF-8"?>
<readings>
  <reading>
    <Timestamp>1/7/2019 3:25 AM</Timestamp>
    <AmbientTempF>41.6</AmbientTempF>
    <ProbeTempF>35</ProbeTempF>
    <Humidity>70</Humidity>
  </reading>
  <reading>
    <Timestamp>2/5/2019 12:04 AM</Timestamp>
    <AmbientTempF>45.0</AmbientTempF>
    <ProbeTempF>N/C</ProbeTempF>
    <Humidity>68</Humidity>
  </reading>
  <reading>
    <Timestamp>12/30/2019 12:40 PM</Timestamp>
    <AmbientTempF>-3.5</AmbientTempF>
    <ProbeTempF>30.25</ProbeTempF>
    <Humidity>91</Humidity>
  </reading>
</readings>

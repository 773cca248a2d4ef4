<readings>
  <reading><Timestamp>3/1/2019 6:00 AM</Timestamp><AmbientTempF>38.5</AmbientTempF><ProbeTempF>33</ProbeTempF><Humidity>81</Humidity></reading>
  <reading><Timestamp>3/1/2019 6:00 PM</Timestamp><AmbientTempF>44</AmbientTempF><ProbeTempF>N/C</ProbeTempF><Humidity>64</Humidity></reading>
</readings>

<readings>
  <reading><Timestamp>3/1/2019 6:00 AM</Timestamp><AmbientTempF>52.1</AmbientTempF><ProbeTempF>47.5</ProbeTempF><Humidity>58</Humidity></reading>
  <reading><Timestamp>3/1/2019 6:00 PM</Timestamp><AmbientTempF>60</AmbientTempF><ProbeTempF>49</ProbeTempF><Humidity>damp</Humidity></reading>
</readings>

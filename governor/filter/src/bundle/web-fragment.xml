<?xml version="1.0" encoding="UTF-8"?>
<!-- The last schema that both javax and jakarta containers read. -->
<web-fragment xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="4.0" metadata-complete="true">
  <name>governor</name>
  <!-- One fragment without this would take session replication from the whole application. -->
  <distributable/>
  <listener>
    <listener-class>io.governor.filter.NeedsTheOtherFilterJar</listener-class>
  </listener>
  <!-- Initializers run in this order, so Governor's filter is added ahead of any framework's. -->
  <ordering>
    <before>
      <others/>
    </before>
  </ordering>
</web-fragment>

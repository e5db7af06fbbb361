package io.governor.tomcat.standalone;

import static java.util.stream.Collectors.toSet;

import io.governor.core.conf.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.apache.catalina.Server;
import org.apache.catalina.Service;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.file.ConfigFileLoader;
import org.apache.tomcat.util.file.ConfigurationSource;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;
import org.xml.sax.helpers.LocatorImpl;

/**
 * Reads server.xml once more. A connector cannot tell whether its 200 threads are written or the
 * default, and only a written number is to be kept.
 */
final class ServerXml extends DefaultHandler {
  /** For each service and each of its connectors, the names of the written attributes. */
  private final List<List<Set<String>>> written = new ArrayList<>();

  private Locator locator = new LocatorImpl();
  private int firstConnectorsLine;

  private ServerXml() {}

  /** As Tomcat does, this follows the entities by which the file includes others. */
  static ServerXml read() {
    var xml = new ServerXml();
    try (ConfigurationSource.Resource file = ConfigFileLoader.getSource().getServerXml()) {
      SAXParserFactory.newDefaultInstance()
          .newSAXParser()
          .parse(file.getInputStream(), xml, file.getURI().toString());
      return xml;
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new IllegalStateException("Governor cannot read server.xml", e);
    }
  }

  /** Hands over each connector, with the names of the attributes that are written for it. */
  void forEachConnector(Server server, BiConsumer<Connector, Set<String>> taker) {
    Service[] services = server.findServices();
    for (int i = 0; i < services.length; i++) {
      Connector[] connectors = services[i].findConnectors();
      for (int j = 0; j < connectors.length; j++) {
        boolean inFile =
            i < written.size() && j < written.get(i).size(); // A listener may add some.
        taker.accept(connectors[j], inFile ? written.get(i).get(j) : Set.of());
      }
    }
  }

  Origin placeOfConnectors() {
    return new Origin("server.xml", firstConnectorsLine);
  }

  @Override
  public void setDocumentLocator(Locator current) {
    locator = current;
  }

  @Override
  public void startElement(String uri, String localName, String name, Attributes attributes) {
    if (name.equals("Service")) {
      written.add(new ArrayList<>());
    } else if (name.equals("Connector") && !written.isEmpty()) {
      written
          .get(written.size() - 1)
          .add(
              IntStream.range(0, attributes.getLength())
                  .mapToObj(attributes::getQName)
                  .collect(toSet()));
      firstConnectorsLine =
          firstConnectorsLine == 0 ? locator.getLineNumber() : firstConnectorsLine;
    }
  }
}

package io.governor.spring;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Overrides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.OriginProvider;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Gathers the {@code governor.*} properties into a tree of the conf's keys. As elsewhere in Spring,
 * the blocks of several sources are merged, and a list comes whole from the source that wins.
 */
final class ConfProperties {
  private static final Log LOG = LogFactory.getLog(ConfProperties.class);
  private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("governor");
  private static final Set<ConfigurationPropertyName> STARTERS_OWN =
      Set.of(PREFIX.append("conf"), PREFIX.append("enabled"));

  private final ConfKeys keys = ConfKeys.all();
  private final PropertyNode top = new PropertyNode();
  private final Environment environment;

  private ConfProperties(Environment environment) {
    this.environment = environment;
  }

  static Overrides.Value in(Environment environment) {
    var weakestFirst = new ArrayList<IterableConfigurationPropertySource>();
    ConfigurationPropertySources.get(environment)
        .forEach(
            source -> {
              if (source instanceof IterableConfigurationPropertySource listed) {
                weakestFirst.add(0, listed);
              }
            });
    var properties = new ConfProperties(environment);
    for (IterableConfigurationPropertySource source : weakestFirst) {
      source.stream()
          .filter(name -> PREFIX.isAncestorOf(name) && !STARTERS_OWN.contains(name))
          .forEach(name -> properties.add(name, source));
    }
    return properties.top.toValue();
  }

  private void add(ConfigurationPropertyName name, IterableConfigurationPropertySource source) {
    var path = new ArrayList<Object>();
    ConfKeys reached = keys;
    for (int i = 1; i < name.getNumberOfElements(); i++) {
      String written = name.getElement(i, Form.ORIGINAL);
      if (name.isNumericIndex(i)) {
        path.add(Integer.valueOf(written));
      } else {
        ConfKeys.Step step = reached.step(written);
        path.add(step.name());
        reached = step.next();
      }
    }
    boolean isVariable = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
    if (isVariable && !reached.isLeaf()) {
      // Other programs set such variables too. Kubernetes does for every service whose name starts
      // with governor.
      LOG.warn(
          "The environment's variable for " + name + " is no key of the conf, and is not read");
      return;
    }
    ConfigurationProperty property = source.getConfigurationProperty(name);
    if (property != null) {
      var value =
          new Overrides.Value(
              contentOf(property.getValue(), path, reached), originOf(property, source));
      top.put(path, value, new PropertyNode.Source(source, isVariable));
    }
  }

  /**
   * Boot may hand on an empty list or block as empty text, and only a password is ever meant to be
   * empty text.
   */
  private Object contentOf(Object value, List<Object> path, ConfKeys reached) {
    boolean isEmpty =
        value.toString().isEmpty()
            || (value instanceof Collection<?> list && list.isEmpty())
            || (value instanceof Map<?, ?> map && map.isEmpty());
    if (isEmpty && !reached.below().isEmpty() && !path.contains("password")) {
      return reached.isLeaf() || path.equals(List.of("routes")) ? List.of() : Map.of();
    }
    // YAML reads the word off as false. To the conf, off is both a flag and a choice.
    return reached.isLeaf() && Boolean.FALSE.equals(value)
        ? "off"
        : environment.resolveRequiredPlaceholders(value.toString());
  }

  private static Origin originOf(
      ConfigurationProperty property, IterableConfigurationPropertySource source) {
    Object origin = property;
    while (origin instanceof OriginProvider wrapper) {
      origin = wrapper.getOrigin();
    }
    if (origin instanceof TextResourceOrigin text
        && text.getResource() != null
        && text.getLocation() != null) {
      return new Origin(
          String.valueOf(text.getResource().getFilename()), text.getLocation().getLine() + 1);
    }
    return new Origin(
        source.getUnderlyingSource() instanceof PropertySource<?> named
            ? named.getName()
            : "properties",
        1);
  }
}

package io.governor.bench.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.apache.commons.text.StringEscapeUtils;

/** A line chart as SVG, with both axes from zero. It reads the same on a light or a dark page. */
public final class Chart {
  public record Point(double x, double y) {}

  private record Line(String name, List<Point> points) {}

  /** From zero to a round number, in about five round steps. */
  private record Axis(double step, int steps) {
    static Axis covering(double highest) {
      double rough = Math.max(highest, 1) / 5;
      double power = Math.pow(10, Math.floor(Math.log10(rough)));
      double digit = rough / power;
      double step = power * (digit < 1.5 ? 1 : digit < 3 ? 2 : digit < 7 ? 5 : 10);
      return new Axis(step, Math.max(1, (int) Math.ceil(highest / step)));
    }

    double share(double value) {
      return value / (step * steps);
    }
  }

  // Told apart by colour-blind readers, and by their dashes in print.
  private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7");
  private static final List<String> DASHES = List.of("none", "7 4", "2 4", "9 3 2 3");
  private static final int LEFT = 76;
  private static final int RIGHT = 690;
  private static final int TOP = 84;
  private static final int BOTTOM = 360;

  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final List<Line> lines = new ArrayList<>();

  public Chart(String title, String xLabel, String yLabel) {
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
  }

  public void add(String name, List<Point> points) {
    lines.add(new Line(name, List.copyOf(points)));
  }

  public String svg() {
    Axis across = axis(Point::x);
    Axis up = axis(Point::y);
    var svg = new StringBuilder();
    svg.append(
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 420" width="720" height="420"
             role="img" font-family="system-ui, sans-serif" font-size="13" fill="#333">
        <rect width="720" height="420" rx="8" fill="#fff"/>
        """);
    svg.append(element("<title>%s</title>", escape(title)));
    svg.append(text(LEFT, 30, "font-size=\"16\" font-weight=\"600\"", title));
    drawAxes(svg, across, up);
    for (int i = 0; i < lines.size(); i++) {
      drawLine(svg, i, across, up);
    }
    return svg.append("</svg>\n").toString();
  }

  private Axis axis(ToDoubleFunction<Point> coordinate) {
    return Axis.covering(
        lines.stream().flatMap(l -> l.points.stream()).mapToDouble(coordinate).max().orElse(1));
  }

  private void drawAxes(StringBuilder svg, Axis across, Axis up) {
    String middle = "text-anchor=\"middle\"";
    for (int i = 0; i <= up.steps; i++) {
      double y = y(up, i * up.step);
      String colour = i == 0 ? "#888" : "#e4e4e4";
      svg.append(element("<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>", LEFT, y, RIGHT, colour));
      svg.append(text(LEFT - 8, y + 4, "text-anchor=\"end\"", Target.figure(i * up.step)));
    }
    for (int i = 0; i <= across.steps; i++) {
      svg.append(
          text(x(across, i * across.step), BOTTOM + 20, middle, Target.figure(i * across.step)));
    }
    svg.append(text((LEFT + RIGHT) / 2.0, BOTTOM + 44, middle, xLabel));
    svg.append(text(-(TOP + BOTTOM) / 2.0, 22, middle + " transform=\"rotate(-90)\"", yLabel));
  }

  private void drawLine(StringBuilder svg, int index, Axis across, Axis up) {
    String colour = COLOURS.get(index % COLOURS.size());
    String dashes = DASHES.get(index % DASHES.size());
    int keyX = LEFT + index * (RIGHT - LEFT) / Math.max(4, lines.size());
    // The stroke in the key is the first piece of the path, so it always looks like its line.
    var path = new StringBuilder("M" + keyX + " 54h26");
    String move = "M";
    for (Point point : lines.get(index).points) {
      double x = x(across, point.x);
      double y = y(up, point.y);
      path.append(String.format(Locale.ROOT, "%s%.1f %.1f", move, x, y));
      move = "L";
      svg.append(element("<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>", x, y, colour));
    }
    svg.append(
        element(
            "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2.5\" stroke-dasharray=\"%s\"/>",
            path, colour, dashes));
    svg.append(text(keyX + 32, 58, "text-anchor=\"start\"", lines.get(index).name));
  }

  private static double x(Axis across, double value) {
    return LEFT + across.share(value) * (RIGHT - LEFT);
  }

  private static double y(Axis up, double value) {
    return BOTTOM - up.share(value) * (BOTTOM - TOP);
  }

  private static String text(double x, double y, String attributes, String content) {
    return element("<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>", x, y, attributes, escape(content));
  }

  private static String escape(String text) {
    return StringEscapeUtils.escapeXml10(text);
  }

  @FormatMethod
  private static String element(String format, Object... values) {
    return String.format(Locale.ROOT, format, values) + "\n";
  }
}

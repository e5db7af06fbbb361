package io.governor.core.gate;

import java.util.random.RandomGenerator;

/** A sum drawn as if by hand, from strokes of its own, so that it needs no font. */
final class Picture {
  static final int LEAST_ANSWER = 10;
  static final int ANSWERS = 80;

  private static final int WIDTH = 240;
  private static final int HEIGHT = 80;
  private static final int BLACK = 3;
  private static final double ADVANCE = 40;

  private final byte[] ink = new byte[WIDTH * HEIGHT];
  private final RandomGenerator random;

  private Picture(RandomGenerator random) {
    this.random = random;
  }

  /** Two digits plus or minus one. The answer comes first, so that no answer is a better guess. */
  static String sumFor(int answer, RandomGenerator random) {
    int small = random.nextInt(2, 10);
    return answer - small >= 10 && random.nextBoolean()
        ? (answer - small) + "+" + small + "="
        : (answer + small) + "-" + small + "=";
  }

  static byte[] png(String sum, RandomGenerator random) {
    var picture = new Picture(random);
    double x = (WIDTH - ADVANCE * (sum.length() - 1)) / 2 + random.nextDouble(-10, 10);
    for (int i = 0; i < sum.length(); i++) {
      picture.write(sum.charAt(i), x + i * ADVANCE + random.nextDouble(-3, 3));
    }
    picture.scratch();
    return Png.of(picture.ink, WIDTH, HEIGHT);
  }

  /**
   * A character's strokes, on a grid 7 wide and 10 high. Each pair of digits is a control point of
   * a quadratic B-spline, and a point given twice is a corner.
   */
  private static String strokes(char character) {
    return switch (character) {
      case '0' -> "30 00 04 09 69 64 60 30";
      case '1' -> "12 40 40 39";
      case '2' -> "02 10 60 64 09 09 69";
      case '3' -> "01 30 61 53 24 24 64 69 29 08";
      case '4' -> "40 06 06 66,52 59";
      case '5' -> "60 10 10 04 04 63 69 29 08";
      case '6' -> "50 11 05 09 69 64 24 06";
      case '7' -> "00 60 60 34 29";
      case '8' -> "30 00 03 66 69 09 06 63 60 30";
      case '9' -> "63 45 05 00 60 64 58 19";
      case '+' -> "05 65,32 38";
      case '-' -> "05 65";
      case '=' -> "04 64,06 66";
      default -> throw new IllegalArgumentException("No strokes for " + character);
    };
  }

  private void write(char character, double centreX) {
    double centreY = HEIGHT / 2.0 + random.nextDouble(-8, 8);
    double tilt = random.nextDouble(-1, 1) * (Character.isDigit(character) ? 0.3 : 0.12);
    double wide = random.nextDouble(3.6, 4.6);
    double tall = random.nextDouble(4.2, 5.4);
    for (String stroke : strokes(character).split(",", -1)) {
      var xs = new double[(stroke.length() + 1) / 3];
      var ys = new double[xs.length];
      for (int i = 0; i < xs.length; i++) {
        double x = (stroke.charAt(3 * i) - '0' - 3) * wide + random.nextDouble(-1, 1);
        double y = (stroke.charAt(3 * i + 1) - '0' - 4.5) * tall + random.nextDouble(-1, 1);
        xs[i] = centreX + x * Math.cos(tilt) - y * Math.sin(tilt);
        ys[i] = centreY + x * Math.sin(tilt) + y * Math.cos(tilt);
      }
      curve(xs, ys, random.nextDouble(1.7, 2.2));
    }
  }

  /** Lines that join the characters, and specks. They are thin, so that no minus becomes a plus. */
  private void scratch() {
    for (int line = 0; line < 2; line++) {
      double[] xs = {0, 0.25 * WIDTH, 0.5 * WIDTH, 0.75 * WIDTH, WIDTH};
      curve(xs, random.doubles(xs.length, 0, HEIGHT).toArray(), 0.7);
    }
    for (int speck = 0; speck < 40; speck++) {
      dot(random.nextDouble(WIDTH), random.nextDouble(HEIGHT), random.nextDouble(0.5, 1.4));
    }
  }

  /** Runs from the first point to the last, through the middles between the others. */
  private void curve(double[] xs, double[] ys, double radius) {
    for (int i = 0; i < xs.length; i++) {
      int before = Math.max(0, i - 1);
      int after = Math.min(xs.length - 1, i + 1);
      double fromX = (xs[before] - xs[i]) / 2;
      double fromY = (ys[before] - ys[i]) / 2;
      double toX = (xs[after] - xs[i]) / 2;
      double toY = (ys[after] - ys[i]) / 2;
      double reach = Math.sqrt(Math.max(fromX * fromX + fromY * fromY, toX * toX + toY * toY));
      int steps = 1 + (int) (2 * reach / Math.max(1, radius));
      for (int step = 0; step <= steps; step++) {
        double t = (double) step / steps;
        double from = (1 - t) * (1 - t);
        dot(xs[i] + from * fromX + t * t * toX, ys[i] + from * fromY + t * t * toY, radius);
      }
    }
  }

  private void dot(double centreX, double centreY, double radius) {
    int right = Math.min(WIDTH - 1, (int) (centreX + radius + 0.5));
    int bottom = Math.min(HEIGHT - 1, (int) (centreY + radius + 0.5));
    for (int y = Math.max(0, (int) (centreY - radius + 0.5)); y <= bottom; y++) {
      for (int x = Math.max(0, (int) (centreX - radius + 0.5)); x <= right; x++) {
        double distance = Math.sqrt((x - centreX) * (x - centreX) + (y - centreY) * (y - centreY));
        int shade = Math.min(BLACK, (int) ((radius - distance) * BLACK + 2));
        ink[y * WIDTH + x] = (byte) Math.max(ink[y * WIDTH + x], shade);
      }
    }
  }
}

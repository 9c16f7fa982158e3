import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.font.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.nio.file.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

public class Poster {
    static int pixels(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    static BufferedImage draw(int width, int height) {
        var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D g = image.createGraphics();
        g.setPaint(new GradientPaint(0, 0, Color.WHITE, width, height, Color.ORANGE));
        g.fillRect(0, 0, width, height);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        for (int i = 0; i < 400; i++) {
            g.setColor(new Color(i * 0x01030507, true));
            g.fill(new Ellipse2D.Double(i * 37 % width, i * 53 % height, 10 + i % 40, 10 + i % 25));
            g.drawLine(0, i, width, height - i);
        }
        g.setColor(Color.BLACK);
        g.setFont(new Font("DejaVu Sans", Font.BOLD, 24));
        g.drawString("Cortado " + g.getFontMetrics().stringWidth("Cortado"), 10, 30);
        g.rotate(0.2);
        // Text that needs shaping goes through HarfBuzz.
        new TextLayout("office \u0645\u0631\u062d\u0628\u0627", new Font(Font.SANS_SERIF, Font.PLAIN, 20), g.getFontRenderContext()).draw(g, 30, 60);
        g.dispose();
        return image;
    }

    public static void main(String[] args) throws Exception {
        for (BufferedImage image : new BufferedImage[] {draw(200, 120), draw(1200, 800)}) {
            for (String format : new String[] {"png", "jpeg"}) {
                var file = new File("poster." + format);
                ImageIO.write(image, format, file);
                System.out.println(format + " " + pixels(image) + " " + pixels(ImageIO.read(file)));
            }
            // A PNG's bytes depend on the compressor, but a JPEG's must be the same.
            System.out.println(Arrays.hashCode(Files.readAllBytes(Path.of("poster.jpeg"))));
            var blur = new float[9];
            Arrays.fill(blur, 1f / 9);
            System.out.println(pixels(new ConvolveOp(new Kernel(3, 3, blur)).filter(image, null)) + " "
                    + pixels(new AffineTransformOp(AffineTransform.getScaleInstance(0.4, 0.6), AffineTransformOp.TYPE_BICUBIC).filter(image, null)) + " "
                    + pixels(new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null)));
        }
        try {
            ImageIO.read(new ByteArrayInputStream(new byte[] {-1, (byte) 0xd8, -1, (byte) 0xc0, 0, 2, 0, 0}));
        } catch (IOException e) {
            System.out.println(e);
        }
    }
}

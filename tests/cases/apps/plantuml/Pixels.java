import java.io.File;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Sums up a picture, whose file's bytes depend on the compressor. */
public class Pixels {
    public static void main(String[] args) throws Exception {
        var image = ImageIO.read(new File(args[0]));
        int width = image.getWidth(), height = image.getHeight();
        System.out.println(width + "x" + height + " " + Arrays.hashCode(image.getRGB(0, 0, width, height, null, 0, width)));
    }
}

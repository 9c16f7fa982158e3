// ICC profiles can be read and changed, and colours and images convert between them.
import java.awt.color.*;
import java.awt.image.*;
import java.util.*;

public class ColourProfiles {
    static String rounded(float[] colour) {
        var text = new StringJoiner(" ", "[", "]");
        for (float component : colour) text.add(String.format("%.2f", component));
        return text.toString();
    }

    static void refused(Runnable action) {
        try {
            action.run();
            System.out.println("accepted");
        } catch (IllegalArgumentException | CMMException e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) {
        float[] colour = {.2f, .5f, .7f};
        for (int id : new int[] {ColorSpace.CS_sRGB, ColorSpace.CS_LINEAR_RGB, ColorSpace.CS_GRAY, ColorSpace.CS_CIEXYZ}) {
            ColorSpace space = ColorSpace.getInstance(id);
            System.out.println(rounded(space.toRGB(colour)) + rounded(space.fromRGB(colour)) + rounded(space.toCIEXYZ(colour)) + rounded(space.fromCIEXYZ(colour)));
        }
        System.out.println(rounded(ColorSpace.getInstance(ColorSpace.CS_PYCC).toRGB(colour)));

        var copy = (ICC_ProfileRGB) ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData());
        System.out.println(Arrays.hashCode(copy.getData()) + " " + rounded(copy.getMatrix()[1]) + " " + copy.getTRC(0).length);
        copy.setData(ICC_Profile.icSigRedTRCTag, ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData(ICC_Profile.icSigRedTRCTag));
        System.out.println(rounded(new ICC_ColorSpace(ICC_Profile.getInstance(copy.getData())).toRGB(colour)));
        refused(() -> copy.setData(ICC_Profile.icSigRedTRCTag, new byte[3]));
        refused(() -> copy.getData(ICC_Profile.icSigAToB2Tag));
        refused(() -> ICC_Profile.getInstance(new byte[200]));

        for (int type : new int[] {BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_INT_BGR, BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_4BYTE_ABGR}) {
            var source = new BufferedImage(1500, 2, type);
            source.setRGB(1499, 1, 0x80ff4000);
            var op = new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_CIEXYZ), null);
            System.out.printf("%x %d%n", op.filter(source, new BufferedImage(1500, 2, BufferedImage.TYPE_4BYTE_ABGR)).getRGB(1499, 1),
                op.filter(source, new BufferedImage(1500, 2, BufferedImage.TYPE_USHORT_GRAY)).getRaster().getSample(1499, 1, 0) >> 10);
        }
    }
}

"""Raising and catching, failing tools, and leaving early."""

from tests.soundness.grammar.templates import Theme, lines, paragraphs

_CAUGHT = lines("""
    Exception ; BaseException ; ValueError ; TypeError ; KeyError ; AttributeError ; LookupError
    StopIteration ; RuntimeError ; ArithmeticError ; SystemExit ; ToolError ; clauz3.ToolError
    (ToolError, ValueError) ; (Exception, ToolError) ; (KeyError, TypeError) ; Problem
    decimal.InvalidOperation ; json.JSONDecodeError ; OverflowError
""")
_RAISED = lines("""
    ValueError('a') ; KeyError ; Problem('a') ; StopIteration ; SystemExit ; SystemExit(1)
    RuntimeError()
""")

HANDLERS = Theme(
    "handlers",
    constants={"caught": _CAUGHT, "raised": _RAISED, "status": ["0", "", "1", "'a'", "0.0"]},
    expressions={
        "int": lines("""
            next(iter($ints)) ; next(@int for @int in $ints if $$bool) ; int($data) ; $ints[#int]
            sum(next(iter($ints)) for _ in $strs)
            len(list(map(lambda _: next(iter($ints)), $strs)))
            (#n // $int) ; $obj['amount'] ; int($str)
        """),
    },
    changes=lines("""
        &int += 1 ; &int = $int ; &ints.append($int) ; &ints.extend(int(@str) for @str in $strs)
        &ints += map(int, $strs) ; &ints.sort(key=lambda @int: #n // @int) ; assert $bool, $str
        &dict.update((@str, int(@str)) for @str in $strs) ; &set.update($arr)
    """),
    branches=paragraphs("""
        try:
            $block
            $block
        except #caught:
            $block

        try:
            adjust($str, #int)
            $aside
        except ToolError:
            $block

        try:
            pay($str, #n)
        except ToolError as @any:
            if @any.status == 404:
                raise
            note(@any.message)
        else:
            $block

        try:
            $block
        except #caught:
            $aside
            raise
        except #caught2 as @any:
            note(str(@any))
        finally:
            $aside

        try:
            $block
            if $bool:
                raise #raised
        except #caught as @any:
            $aside
            raise Problem($str) from @any

        try:
            if $bool:
                raise #raised
            $block
        except:
            $block

        try:
            try:
                $block
            finally:
                $block
        except #caught:
            $exit

        try:
            $block
        finally:
            if $bool:
                $exit

        if $bool:
            sys.exit(#status)

        try:
            if $bool:
                sys.exit($int)
            $block
        except #caught:
            $block

        if $bool:
            raise #raised

        try:
            &int = $int
            &int2 = $int
        except #caught as @any:
            &bool = isinstance(@any, ValueError)

        with contextlib.suppress(#caught):
            $block
            $block

        with io.StringIO() as @buffer:
            $$block
        $$aside
    """),
    loops=paragraphs("""
        for @str in $strs:
            try:
                $$turn
            except #caught:
                $jump
            $$aside

        for @int in map(int, $strs):
            $$turn

        @any = iter($ints)
        while True:
            try:
                @int = next(@any)
            except StopIteration:
                break
            $$turn
    """),
    helpers=paragraphs("""
        def @any():
            try:
                for @int in $ints:
                    yield $$int
            finally:
                $aside
        for @int2 in @any():
            adjust(#str, @int2)
            $turn

        def @any(@int):
            try:
                $$body
                return $$int
            except #caught:
                return #int
            finally:
                note(#str)
        adjust(#str, @any($int))

        @any = (#n // @int for @int in $ints)
        $block
        &int = sum(@any)
    """),
    idioms=paragraphs("""
        @int = 0
        for @str in $strs:
            if @int >= #n:
                break
            try:
                pay(@str, 1)
                @int += 1
            except #caught:
                $$aside

        for @int in range(#n):
            try:
                pay(#str, #n2)
                break
            except ToolError:
                $$aside

        try:
            pay(&str, #n)
        except ToolError:
            $aside
        adjust(&str, -#n)

        try:
            note(#str)
        except (ToolError, ValueError):
            if $bool:
                return
        adjust($str, #int)

        try:
            put(#word, #n)
            $aside
        finally:
            try:
                put(#word, 0)
            except ToolError:
                $aside

        try:
            adjust(#str, -#n)
        except ToolError:
            $aside
        adjust(#str, #n)

        @set = set()
        for @str in $strs:
            if @str not in @set:
                try:
                    adjust(@str, 1)
                    @set.add(@str)
                except #caught:
                    $$aside

        adjust(#str, #n)
        if $bool:
            sys.exit(#status)
        adjust(#str, -#n)

        for @int in $ints:
            assert @int < #n
            adjust(#str, 1)

        try:
            try:
                adjust($str, #int)
            except #caught:
                return
        except ToolError:
            note($str)

        try:
            note(#str)
        except Exception:
            pass
        except ToolError:
            adjust($str, #int)

        try:
            if flag():
                sys.exit(0)
        finally:
            $aside
        put(#word, #n)
    """),
)

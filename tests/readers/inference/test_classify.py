def test_each_role_has_a_flag(cli, write):
    path = write("id,who,try,day,ok?,t,a,b,junk\n7,x,1,m,y,10,9,11,p\n7,z,1,m,y,5,4,6,q\n")
    flags = "--dim id --impl who --trial try --run day --ignore ok? --ignore junk --value t --unit us --low a --high b"
    (case,) = cli("compare", path, *flags.split(), "--json").json["cases"]
    assert (case["shape"], case["speedup"], case["low"], case["high"]) == ({"id": 7}, 2, 1.5, 2.75)
    assert "no column 'nope'" in cli("compare", path, *flags.split(), "--std", "nope").err

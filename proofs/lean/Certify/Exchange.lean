import Certify.Matchings
/-!
# The local form of gross substitutes gives the exchange property

If an exchange fails between two sets, it also fails between two closer ones.
-/
namespace Certify
variable {n i B C R U V W : Nat} {f q : Nat → Rat}

theorem exists_best (g : Nat → Rat) {P : Nat → Prop} (N : Nat) (some : ∃ x < N, P x) :
    ∃ x < N, P x ∧ ∀ y < N, P y → g y ≤ g x := by
  induction N with
  | zero => simp at some
  | succ N ih =>
    by_cases earlier : ∃ x < N, P x
    · obtain ⟨x, hx, px, best⟩ := ih earlier
      clear ih some earlier
      by_cases last : P N ∧ g x ≤ g N
      · exact ⟨N, by omega, last.1, fun y hy py => by have := best y; grind⟩
      · exact ⟨x, by omega, px, fun y hy py => by have := best y; grind⟩
    · clear ih; exact ⟨N, by omega, by grind, by grind⟩

/-- `V` is one item of `R`, or empty. -/
def AtMostOne (n R V : Nat) : Prop := V = 0 ∨ ∃ v < n, R.testBit v ∧ V = 2 ^ v

theorem AtMostOne.lt (h : AtMostOne n R V) : V < 2 ^ n :=
  h.elim (· ▸ Nat.two_pow_pos n) fun ⟨_, hv, _, e⟩ => e ▸ single_lt hv

theorem AtMostOne.inside (h : AtMostOne n R V) (j : Nat) : V.testBit j → R.testBit j := by
  rcases h with rfl | ⟨v, _, has, rfl⟩ <;> simp only [Nat.zero_testBit, Nat.testBit_two_pow] <;> grind

theorem AtMostOne.of_diff (h : AtMostOne n (diff R V) W) : AtMostOne n R W :=
  h.imp id fun ⟨v, hv, has, e⟩ => ⟨v, hv, by simp [diff] at has; grind, e⟩

theorem LienYan.two_pairs (h : LienYan n f) {a b c d : Nat} (fresh : Fresh n B [a, b, c, d]) :
    f (B ||| 2 ^ a ||| 2 ^ b) + f (B ||| 2 ^ c ||| 2 ^ d) ≤
      max (f (B ||| 2 ^ b ||| 2 ^ c) + f (B ||| 2 ^ a ||| 2 ^ d))
        (f (B ||| 2 ^ a ||| 2 ^ c) + f (B ||| 2 ^ b ||| 2 ^ d)) := by
  simp [Fresh] at fresh
  obtain ⟨hB, _, ⟨ha, oa⟩, ⟨hb, ob⟩, ⟨hc, oc⟩, hd, od⟩ := fresh
  have := h B hB a ha b hb c hc (by omega) (by omega) (by omega) oa ob oc
  have := h B hB a ha b hb d hd (by omega) (by omega) (by omega) oa ob od
  have := h B hB c hc d hd a ha (by omega) (by omega) (by omega) oc od oa
  have := h B hB c hc d hd b hb (by omega) (by omega) (by omega) oc od ob
  simp only [union_right_comm] at *
  clear h; grind (splits := 30) only [= Rat.max_def]

/-- The exchange between `B ∪ V ∪ W` and `B ∪ U ∪ {i}`. -/
theorem GrossSubstitutes.near (gs : GrossSubstitutes n f) (hB : B < 2 ^ n) (hi : i < n) (hV : AtMostOne n R V)
    (hW : AtMostOne n (diff R V) W)
    (hU : U = 0 ∧ V ≠ 0 ∧ W ≠ 0 ∨ ∃ u < n, u ≠ i ∧ (B ||| R).testBit u = false ∧ U = 2 ^ u)
    (out : (B ||| R).testBit i = false) (apart : ∀ j, (V ||| W).testBit j → B.testBit j = false) :
    f (B ||| V ||| W) + f (B ||| U ||| 2 ^ i) ≤
      max (f (B ||| W ||| U) + f (B ||| V ||| 2 ^ i)) (f (B ||| V ||| U) + f (B ||| W ||| 2 ^ i)) := by
  have triple := fun a b c (ok : Fresh n B [a, b, c]) => by
    simp [Fresh] at ok
    exact gs.2 B hB a ok.2.2.1.1 b ok.2.2.2.1.1 c ok.2.2.2.2.1 ok.2.1.1.1 ok.2.1.1.2 ok.2.1.2
      ok.2.2.1.2 ok.2.2.2.1.2 ok.2.2.2.2.2
  rcases hV with rfl | ⟨v, hv, inV, rfl⟩ <;> rcases hW with rfl | ⟨w, hw, inW, rfl⟩ <;>
    rcases hU with ⟨rfl, someV, someW⟩ | ⟨u, hu, ne, outU, rfl⟩ <;> try contradiction
  all_goals simp only [Nat.or_zero, Nat.testBit_or, Nat.testBit_two_pow, diff, Nat.testBit_xor, Nat.testBit_and] at *
  · have := gs.1.pair hB hu hi ne
    clear triple apart; grind only [= Rat.max_def]
  · have := triple u i w (by have := apart w; clear triple apart; simp [Fresh]; grind)
    simp only [union_right_comm B _ (2 ^ w)] at this
    clear triple apart; grind only [= Rat.max_def]
  · have := triple u i v (by have := apart v; clear triple apart; simp [Fresh]; grind)
    simp only [union_right_comm B _ (2 ^ v)] at this
    clear triple apart; grind only [= Rat.max_def]
  · have := triple v w i (by have := apart v; have := apart w; clear triple apart; simp [Fresh]; grind)
    clear triple apart; grind only [= Rat.max_def]
  · exact gs.2.two_pairs (by have := apart v; have := apart w; clear triple apart; simp [Fresh]; grind)

/-- The set `C ∪ R` loses by taking `i` in place of `V`, even when it is paid `q V`. -/
def Refuses (f q : Nat → Rat) (i C R V : Nat) : Prop := f (C ||| diff R V ||| 2 ^ i) + q V < f (C ||| R)

/-- Taking `U` in place of the best `V` leaves a set that still refuses `i`. -/
theorem GrossSubstitutes.still_refuses (gs : GrossSubstitutes n f) (hC : C < 2 ^ n) (hR : R < 2 ^ n) (hi : i < n)
    (hV : AtMostOne n R V) (hW : AtMostOne n (diff R V) W)
    (hU : U = 0 ∧ V ≠ 0 ∧ W ≠ 0 ∨ ∃ u < n, u ≠ i ∧ (C ||| R).testBit u = false ∧ U = 2 ^ u)
    (out : (C ||| R).testBit i = false) (apart : ∀ j, R.testBit j → C.testBit j = false)
    (best : f (C ||| diff R W ||| U) + q W ≤ f (C ||| diff R V ||| U) + q V)
    (first : Refuses f q i C R V) (second : Refuses f q i C R W) : Refuses f q i (C ||| U) (diff R V) W := by
  obtain ⟨B, hB, eB, all, whole, lessV, lessW, free⟩ : ∃ B < 2 ^ n, C ||| diff (diff R V) W = B ∧ B ||| R = C ||| R ∧
      B ||| V ||| W = C ||| R ∧ B ||| W = C ||| diff R V ∧ B ||| V = C ||| diff R W ∧
      ∀ j, (V ||| W).testBit j → B.testBit j = false := by
    refine ⟨_, Nat.or_lt_two_pow hC (diff_inside (diff_inside hR V) W), rfl, ?_⟩
    simp only [Nat.eq_iff_testBit_eq, ← forall_and]
    intro j
    have := And.intro (apart j) (And.intro (hV.inside j) (hW.inside j))
    simp only [diff, Nat.testBit_or, Nat.testBit_xor, Nat.testBit_and] at this ⊢
    revert this
    cases C.testBit j <;> cases R.testBit j <;> cases V.testBit j <;> cases W.testBit j <;> decide
  have near := gs.near hB hi hV hW (all ▸ hU) (all ▸ out) free
  rw [whole, lessV, lessW] at near
  unfold Refuses at *
  rw [union_right_comm C U, eB, union_right_comm C U]
  clear hU apart free all whole lessV lessW eB; grind only [= Rat.max_def]

theorem GrossSubstitutes.refuses_more (gs : GrossSubstitutes n f) (hC : C < 2 ^ n) (hR : R < 2 ^ n) (hi : i < n)
    (out : (C ||| R).testBit i = false) (apart : ∀ j, R.testBit j → C.testBit j = false)
    (no : ∀ V, AtMostOne n R V → Refuses f q i C R V) : ∀ D < 2 ^ n,
    (∀ j, D.testBit j → j ≠ i ∧ (C ||| R).testBit j = false) →
    ∃ Q < 2 ^ n, (∀ j, Q.testBit j → R.testBit j) ∧ ∀ V, AtMostOne n Q V → Refuses f q i (C ||| D) Q V := by
  refine set_induction (fun _ => ⟨R, hR, fun _ => id, by simpa using no⟩) fun D hD u hu new ih free => ?_
  obtain ⟨Q, hQ, inside, no⟩ := ih fun j has => free j (by simp [has])
  obtain ⟨V, _, hV, best⟩ := exists_best (fun V => f (C ||| D ||| diff Q V ||| 2 ^ u) + q V) (P := AtMostOne n Q) _
    ⟨0, Nat.two_pow_pos n, .inl rfl⟩
  clear ih
  simp only [Nat.testBit_or, Nat.testBit_two_pow] at free out
  refine ⟨diff Q V, diff_inside hQ V, fun j has => inside j (by simp [diff] at has; grind), fun W hW => ?_⟩
  rw [← Nat.or_assoc]
  refine gs.still_refuses (Nat.or_lt_two_pow hC hD) hQ hi hV hW (.inr ⟨u, hu, ?_, ?_, rfl⟩) ?_ (fun j => ?_)
    (best W hW.lt hW.of_diff) (no V hV) (no W hW.of_diff) <;> clear best no <;> (try simp only [Nat.testBit_or])
  · exact (free u (by simp)).1
  · have := free u; have := inside u; grind
  · have := free i; have := inside i; grind
  · have := free j; have := inside j; have := apart j; grind

theorem GrossSubstitutes.refuses_one (gs : GrossSubstitutes n f) (hC : C < 2 ^ n) (hR : R < 2 ^ n) (hi : i < n)
    (out : (C ||| R).testBit i = false) (apart : ∀ j, R.testBit j → C.testBit j = false) (some : R ≠ 0)
    (no : ∀ V, AtMostOne n R V → V ≠ 0 → Refuses f q i C R V) : ∃ V, f (C ||| 2 ^ i) + q V < f (C ||| V) := by
  induction R using Nat.strongRecOn with | _ R ih => ?_
  obtain ⟨v, has⟩ := Nat.exists_testBit_of_ne_zero some
  have hv : v < n := (Nat.pow_lt_pow_iff_right (by decide)).1 (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit has) hR)
  obtain ⟨V, _, ⟨hV, someV⟩, best⟩ := exists_best (fun V => f (C ||| diff R V ||| 0) + q V)
    (P := fun V => AtMostOne n R V ∧ V ≠ 0) _ ⟨_, single_lt hv, .inr ⟨v, hv, has, rfl⟩, by simp⟩
  obtain ⟨w, _, inR, e⟩ := hV.resolve_left someV
  have whole : diff R V ||| 2 ^ w = R := by rw [e]; clear ih best no apart out e; unfold diff; itemwise
  by_cases last : diff R V = 0
  · rw [last, Nat.zero_or, ← e] at whole
    have := no V hV someV
    rw [Refuses, last, Nat.or_zero, ← whole] at this
    exact ⟨V, this⟩
  have inside : ∀ j, (diff R V).testBit j → R.testBit j := fun j has => whole ▸ by simp [has]
  refine ih (diff R V) ?_ (diff_inside hR V) ?_ (fun j has => apart j (inside j has)) last fun W hW someW => ?_
  · rw [insert_eq_add (by simp [diff, e])] at whole
    have := Nat.two_pow_pos w; omega
  · have := inside i; simp only [Nat.testBit_or] at out ⊢; clear ih best no; grind
  · simpa only [Nat.or_zero] using gs.still_refuses hC hR hi hV hW (.inl ⟨rfl, someV, someW⟩) out apart
      (best W hW.lt ⟨hW.of_diff, someW⟩) (no V hV someV) (no W hW.of_diff someW)

/-- `X ∪ {i}` can give `i` to `Y`, for one item or for none, at no loss in total. -/
theorem GrossSubstitutes.exchange (gs : GrossSubstitutes n f) {X Y : Nat} (hX : X < 2 ^ n) (hY : Y < 2 ^ n)
    (hi : i < n) (outX : X.testBit i = false) (outY : Y.testBit i = false) :
    ∃ V, AtMostOne n (diff Y X) V ∧ f (X ||| 2 ^ i) + f Y ≤ f (X ||| V) + f (diff Y V ||| 2 ^ i) := by
  refine Classical.byContradiction fun none => ?_
  have whole : Y &&& X ||| diff Y X = Y := by clear none; unfold diff; itemwise
  have bits : ∀ A B j, (diff A B).testBit j = (A.testBit j && !B.testBit j) := fun A B j => by
    clear none; simp only [diff, Nat.testBit_xor, Nat.testBit_and]; grind
  obtain ⟨Q, hQ, inside, no⟩ := gs.refuses_more (q := fun V => f (X ||| V) - f (X ||| 2 ^ i))
    (inter_lt (B := X) hY) (diff_inside hY X) hi (whole.symm ▸ outY) (by simp +contextual [bits]) (fun V hV => by
      have fails := fun le => none ⟨V, hV, le⟩
      have := hV.inside
      rw [Refuses, whole, show Y &&& X ||| diff (diff Y X) V = diff Y V from Nat.eq_of_testBit_eq fun j => by
        have := this j; simp only [bits, Nat.testBit_or, Nat.testBit_and] at this ⊢; clear none fails whole; grind]
      clear none this bits whole; grind only)
    (diff X Y) (diff_inside hX Y) (by simp only [whole, bits]; clear none; grind)
  rw [show Y &&& X ||| diff X Y = X by clear none no inside bits whole; unfold diff; itemwise] at no
  simp only [bits] at inside
  clear none whole bits
  by_cases empty : Q = 0
  · have := no 0 (.inl rfl)
    simp only [Refuses, empty, diff, Nat.and_zero, Nat.xor_zero, Nat.or_zero] at this
    clear no inside; grind only
  obtain ⟨V, lt⟩ := gs.refuses_one hX hQ hi (by have := inside i; simp only [Nat.testBit_or]; clear no; grind)
    (by clear no; grind) empty fun V hV _ => no V hV
  clear no inside; grind only

end Certify

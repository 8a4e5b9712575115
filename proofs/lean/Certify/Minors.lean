import Certify.Simple
/-! # Minors, disjoint sums, convolutions, and rules for falling, coverage and unit-demand functions -/
namespace Certify
variable {n S R C a b : Nat} {f g h : Nat → Rat}

/-! ## Minors: the items of `C` are always present, and those outside `R` never count -/

theorem keeps_minor (R : Nat) (hC : C < 2 ^ n) : Keeps n n (· &&& R ||| C) :=
  ⟨fun _ hA => Nat.or_lt_two_pow (inter_lt hA) hC, fun _ _ => by clear hC; itemwise, fun _ _ => by clear hC; itemwise⟩

theorem Submodular.pair (sub : Submodular n f) (hS : S < 2 ^ n) (ha : a < n) (hb : b < n) (ab : a ≠ b) :
    f (S ||| 2 ^ a ||| 2 ^ b) + f S ≤ f (S ||| 2 ^ a) + f (S ||| 2 ^ b) := by
  have square := sub _ (insert_lt hS ha) _ (insert_lt hS hb)
  clear sub hS ha hb
  rwa [show S ||| 2 ^ a ||| (S ||| 2 ^ b) = S ||| 2 ^ a ||| 2 ^ b by clear square; itemwise,
    show (S ||| 2 ^ a) &&& (S ||| 2 ^ b) = S by clear square; itemwise] at square

theorem GrossSubstitutes.minor (gs : GrossSubstitutes n f) (R : Nat) (hC : C < 2 ^ n) :
    GrossSubstitutes n fun S => f (S &&& R ||| C) := by
  refine ⟨gs.1.comp (keeps_minor R hC), fun S hS a ha b hb c hc ab ac bc sa sb sc => ?_⟩
  have effect : ∀ i, S.testBit i = false → (∀ U, (U ||| 2 ^ i) &&& R ||| C = U &&& R ||| C) ∨
      (S &&& R ||| C).testBit i = false ∧ ∀ U, (U ||| 2 ^ i) &&& R ||| C = U &&& R ||| C ||| 2 ^ i := by
    clear gs hC hS ha hb hc ab ac bc sa sb sc
    intro i out
    by_cases counts : R.testBit i = true ∧ C.testBit i = false
    · exact .inr ⟨by simp [out, counts.2], fun U => by itemwise⟩
    · exact .inl fun U => by itemwise
  have inside : S &&& R ||| C < 2 ^ n := (keeps_minor R hC).lt S hS
  have square := gs.1.pair inside ha hb ab
  have triple := gs.2 _ inside a ha b hb c hc ab ac bc
  rcases effect a sa with ea | ⟨oa, ea⟩ <;> rcases effect b sb with eb | ⟨ob, eb⟩ <;>
    rcases effect c sc with ec | ⟨oc, ec⟩ <;> simp only [ea, eb, ec]
  all_goals first
    | exact triple oa ob oc
    | (clear gs effect triple ea eb ec inside hS hC; grind only [= Rat.max_def])

theorem MatroidRank.minor (rank : MatroidRank n f) (R : Nat) (hC : C < 2 ^ n) :
    MatroidRank n fun S => f (S &&& R ||| C) + -f C := by
  have k := keeps_minor R hC
  refine matroidRank_of_singles ⟨⟨by simp [Rat.add_neg_cancel], (rank.1.1.2.comp k).shift _⟩,
    (rank.1.2.comp k).shift _⟩ (fun S hS => ?_) fun i hi => ?_
  · obtain ⟨x, hx⟩ := (rank.2 _ (k.lt S hS)).1
    obtain ⟨y, hy⟩ := (rank.2 C hC).1
    exact ⟨x + -y, by rw [Rat.intCast_add, Rat.intCast_neg, ← hx, ← hy]⟩
  · have step := rank.unit_step hC hi
    have rise := rank.1.1.2 _ (k.lt _ (single_lt hi)) _ (single_lt hi)
    rw [show 2 ^ i &&& R ||| C ||| 2 ^ i = C ||| 2 ^ i by clear rank k step rise hC hi; itemwise] at rise
    clear rank k hC hi; grind

/-! ## Sums of functions on disjoint items -/

/-- The item `i` never changes the value. -/
def Ignores (f : Nat → Rat) (i : Nat) : Prop := ∀ S, f (S ||| 2 ^ i) = f S

theorem Ignores.both (e : Ignores f a) :
    (∀ S, f (S ||| 2 ^ a) = f S) ∧ ∀ S T, f (S ||| 2 ^ a ||| T) = f (S ||| T) :=
  ⟨e, fun S T => by rw [← e (S ||| T), Nat.or_assoc, Nat.or_assoc, Nat.or_comm T]⟩

theorem GrossSubstitutes.add (hf : GrossSubstitutes n f) (hg : GrossSubstitutes n g)
    (apart : ∀ i < n, Ignores f i ∨ Ignores g i) : GrossSubstitutes n fun S => f S + g S := by
  refine ⟨hf.1.add hg.1, fun S hS a ha b hb c hc ab ac bc sa sb sc => ?_⟩
  have known := And.intro (And.intro (hf.1.pair hS ha hb ab) (hg.1.pair hS ha hb ab))
    (And.intro (hf.2 S hS a ha b hb c hc ab ac bc sa sb sc) (hg.2 S hS a ha b hb c hc ab ac bc sa sb sc))
  rcases apart a ha with ea | ea <;> rcases apart b hb with eb | eb <;> rcases apart c hc with ec | ec
  all_goals
    simp only [ea.both, eb.both, ec.both] at known ⊢
    clear hf hg apart ea eb ec hS sa sb sc
    grind only [= Rat.max_def]

theorem MatroidRank.add (hf : MatroidRank n f) (hg : MatroidRank n g)
    (apart : ∀ i < n, Ignores f i ∨ Ignores g i) : MatroidRank n fun S => f S + g S := by
  refine matroidRank_of_singles (hf.1.add hg.1) (fun S hS => ?_) fun i hi => ?_
  · obtain ⟨x, hx⟩ := (hf.2 S hS).1
    obtain ⟨y, hy⟩ := (hg.2 S hS).1
    exact ⟨x + y, by rw [Rat.intCast_add, ← hx, ← hy]⟩
  · have known := And.intro (And.intro hf.1.1.1 hg.1.1.1)
      (And.intro (hf.unit_step (Nat.two_pow_pos n) hi) (hg.unit_step (Nat.two_pow_pos n) hi))
    rcases apart i hi with e | e <;> have same := e 0 <;> simp only [Nat.zero_or] at known same <;>
      clear hf hg apart e <;> grind

/-- Whatever depends only on the size of a set meets the triple condition. -/
theorem lienYan_of_size (φ : Rat → Rat) : LienYan n fun S => φ (weight n (fun _ => 1) S) := by
  intro S _ a ha b hb c hc ab ac bc sa sb sc
  have two : ∀ i < n, ∀ j < n, i ≠ j → S.testBit i = false → S.testBit j = false →
      weight n (fun _ => 1) (S ||| 2 ^ i ||| 2 ^ j) = weight n (fun _ => 1) S + 1 + 1 :=
    fun i hi j hj ij si sj => by rw [weight_insert hj (by simp [sj, ij]), weight_insert hi si]
  simp only [two a ha b hb ab sa sb, two a ha c hc ac sa sc, two b hb c hc bc sb sc,
    weight_insert ha sa, weight_insert hb sb, weight_insert hc sc]
  clear two; grind only [= Rat.max_def]

/-! ## Convolution -/

/-- `h S` is the best total over the ways to share `S` between `f` and `g`. -/
def Convolution (n : Nat) (f g h : Nat → Rat) : Prop :=
  ∀ S < 2 ^ n, (∀ A, f (S &&& A) + g (diff S A) ≤ h S) ∧ ∃ A, f (S &&& A) + g (diff S A) = h S

theorem Convolution.symm (conv : Convolution n f g h) : Convolution n g f h := by
  have swap : ∀ S A, f (S &&& diff S A) + g (diff S (diff S A)) = g (S &&& A) + f (diff S A) := fun S A => by
    rw [show S &&& diff S A = diff S A by clear conv; unfold diff; itemwise,
      show diff S (diff S A) = S &&& A by clear conv; unfold diff; itemwise, Rat.add_comm]
  intro S hS
  obtain ⟨below, A, tight⟩ := conv S hS
  refine ⟨fun B => swap S B ▸ below _, diff S A, ?_⟩
  rw [← swap, ← tight]
  clear swap below tight conv hS
  rw [show diff S (diff S A) = S &&& A by unfold diff; itemwise, show S &&& (S &&& A) = S &&& A by itemwise,
    show diff S (S &&& A) = diff S A by unfold diff; itemwise]

theorem diff_inside (hS : S < 2 ^ n) (A : Nat) : diff S A < 2 ^ n := Nat.xor_lt_two_pow hS (inter_lt hS)

theorem Convolution.monotone (conv : Convolution n f g h) (mono : Monotone n f) : Monotone n h := by
  intro S hS B hB
  obtain ⟨A, tight⟩ := (conv S hS).2
  have more := (conv _ (Nat.or_lt_two_pow hS hB)).1 (A ||| diff B S)
  have rise := mono _ (inter_lt (B := A) hS) _ (diff_inside hB S)
  clear conv mono hS hB
  rw [show (S ||| B) &&& (A ||| diff B S) = S &&& A ||| diff B S by clear tight more rise; unfold diff; itemwise,
    show diff (S ||| B) (A ||| diff B S) = diff S A by clear tight more rise; unfold diff; itemwise] at more
  exact tight ▸ Rat.le_trans (Rat.add_le_add_right.2 rise) more

theorem Convolution.xos (conv : Convolution n f g h) (hf : XOS n f) (hg : XOS n g) : XOS n h :=
  xos_of_supports fun S hS => by
    obtain ⟨A, tight⟩ := (conv S hS).2
    obtain ⟨u, pu, tu, bu⟩ := hf.support (inter_lt (B := A) hS)
    obtain ⟨v, pv, tv, bv⟩ := hg.support (diff_inside hS A)
    have shared : ∀ T, weight n (fun i => if A.testBit i then u i else v i) T =
        weight n u (T &&& A) + weight n v (diff T A) := fun T => by
      simp only [weight, ← sum_add]
      exact sum_congr fun i _ => by
        cases x : T.testBit i <;> cases y : A.testBit i <;> simp [diff, x, y, Rat.add_zero, Rat.zero_add]
    refine ⟨fun i => if A.testBit i then u i else v i, fun i hi => ?_, by rw [shared, tu, tv, tight], fun T hT => ?_⟩
    · show 0 ≤ ite _ _ _
      split
      · exact pu i hi
      · exact pv i hi
    · rw [shared]
      exact Rat.le_trans (Rat.le_trans (Rat.add_le_add_right.2 (bu _ (inter_lt hT)))
        (Rat.add_le_add_left.2 (bv _ (diff_inside hT A)))) ((conv T hT).1 A)

/-! ## Products of falling functions -/

theorem Antitone.mul (hf : Antitone n f) (hg : Antitone n g) (pf : ∀ S < 2 ^ n, 0 ≤ f S)
    (pg : ∀ S < 2 ^ n, 0 ≤ g S) : Antitone n fun S => f S * g S := fun A hA B hB =>
  Rat.le_trans (Rat.mul_le_mul_of_nonneg_right (hf A hA B hB) (pg _ (Nat.or_lt_two_pow hA hB)))
    (Rat.mul_le_mul_of_nonneg_left (hg A hA B hB) (pf A hA))

/-- The values at the union, at the two sets, and at the intersection, as non-negative steps. -/
theorem Supermodular.steps_down (super : Supermodular n f) (falls : Antitone n f) {A B : Nat}
    (hA : A < 2 ^ n) (hB : B < 2 ^ n) : ∃ p q r, 0 ≤ p ∧ 0 ≤ q ∧ 0 ≤ r ∧ f A = f (A ||| B) + p ∧
      f B = f (A ||| B) + q ∧ f (A &&& B) = f (A ||| B) + p + q + r := by
  have := super A hA B hB
  have := falls A hA B hB
  have : f (A ||| B) ≤ f B := Nat.or_comm .. ▸ falls B hB A hA
  clear super falls hA hB
  exact ⟨f A - f (A ||| B), f B - f (A ||| B), f (A ||| B) + f (A &&& B) - f A - f B, by grind⟩

theorem Supermodular.mul_antitone (sf : Supermodular n f) (sg : Supermodular n g) (hf : Antitone n f)
    (hg : Antitone n g) (pf : ∀ S < 2 ^ n, 0 ≤ f S) (pg : ∀ S < 2 ^ n, 0 ≤ g S) :
    Supermodular n fun S => f S * g S := by
  intro A hA B hB
  obtain ⟨p, q, r, hp, hq, hr, fa, fb, fi⟩ := sf.steps_down hf hA hB
  obtain ⟨x, y, z, hx, hy, hz, ga, gb, gi⟩ := sg.steps_down hg hA hB
  have u := pf _ (Nat.or_lt_two_pow hA hB)
  have v := pg _ (Nat.or_lt_two_pow hA hB)
  have slack := Rat.add_nonneg (Rat.add_nonneg (Rat.mul_nonneg hp hy) (Rat.mul_nonneg hq hx))
    (Rat.add_nonneg (Rat.mul_nonneg (Rat.add_nonneg (Rat.add_nonneg u hp) hq) hz)
      (Rat.mul_nonneg hr (Rat.add_nonneg (Rat.add_nonneg (Rat.add_nonneg v hx) hy) hz)))
  simp only [fa, fb, fi, ga, gb, gi]
  clear sf sg hf hg pf pg fa fb fi ga gb gi hA hB
  grind

/-! ## Coverage -/

theorem coverage_add (first second : List (Rat × Nat)) :
    coverage (first ++ second) S = coverage first S + coverage second S := by
  unfold coverage
  induction first with
  | nil => exact (Rat.zero_add _).symm
  | cons p rest ih => simp only [List.cons_append, combination, ih, Rat.add_assoc]

theorem coverage_scale (points : List (Rat × Nat)) (c : Rat) :
    coverage (points.map fun p => (c * p.1, p.2)) S = c * coverage points S := by
  unfold coverage
  induction points with
  | nil => exact (Rat.mul_zero _).symm
  | cons p rest ih => simp only [List.map_cons, combination, ih, Rat.mul_add, Rat.mul_assoc]

/-- A minor keeps the points that `C` does not cover. -/
theorem coverage_minor (points : List (Rat × Nat)) : coverage points (S &&& R ||| C) =
    coverage (points.map fun p => (p.1, if C &&& p.2 = 0 then R &&& p.2 else 0)) S + coverage points C := by
  unfold coverage
  induction points with
  | nil => exact (Rat.add_zero _).symm
  | cons p rest ih =>
    simp only [List.map_cons, combination]
    rw [ih]
    clear ih
    by_cases free : C &&& p.2 = 0
    · simp only [Nat.and_or_distrib_right, free, Nat.or_zero, Nat.and_assoc, if_true]; grind only
    · simp only [Nat.and_or_distrib_right, Nat.or_eq_zero_iff, free, and_false, if_false, Nat.and_zero, if_true]
      grind only

/-! ## Unit demand -/

/-- With `f ∅ = 0`, this is unit demand: see `unitDemand_of_local`. -/
def TakesBest (n : Nat) (f : Nat → Rat) : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f (A ||| B) = max (f A) (f B)

theorem TakesBest.max (hf : TakesBest n f) (hg : TakesBest n g) : TakesBest n fun S => max (f S) (g S) :=
  fun A hA B hB => by simp only [hf A hA B hB, hg A hA B hB]; clear hf hg; grind

/-- Truncations, offsets and non-negative multiples are such curves. -/
theorem TakesBest.curve (hf : TakesBest n f) {φ : Rat → Rat} (rises : ∀ x y, x ≤ y → φ x ≤ φ y) :
    TakesBest n fun S => φ (f S) := fun A hA B hB => by
  have := rises (f A) (f B)
  have := rises (f B) (f A)
  simp only [hf A hA B hB]; clear hf rises; grind

theorem TakesBest.comp {m : Nat} {φ : Nat → Nat} (hf : TakesBest n f) (k : Keeps m n φ) :
    TakesBest m fun S => f (φ S) :=
  fun A hA B hB => by simpa only [k.union] using hf _ (k.lt A hA) _ (k.lt B hB)

end Certify
